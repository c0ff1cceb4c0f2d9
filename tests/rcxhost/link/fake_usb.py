"""LEGO's USB tower behind pyusb's back-end interface, with the real one's bad habits."""

import errno
from array import array

from usb.backend import IBackend
from usb.core import USBError, USBTimeoutError

from rcxhost.link.packets import FAST_WITH_PARITY, NORMAL
from rcxhost.sim import VirtualTower
from rcxhost.sim.tower import Echo

BUFFER = 64


class Descriptor:
    def __init__(self, **fields):
        self.__dict__.update(fields)

    def __getattr__(self, name):
        return 0


class FakeTower(IBackend):
    """It needs a reset first, loses each first byte, and takes data only as fast as it can send it.

    It fails as libusb does on the `platform`.
    """

    def __init__(self, air, platform):
        self.platform = platform
        self.timeline = air.timeline
        self.light = VirtualTower(air, echo=Echo.ABSENT, sleep_after=None)
        self.is_plugged_in = True
        self.kernel_has_it = platform == "linux"
        self.open_error = None
        self.has_other_user = False  # Another program has claimed it through libusb.
        self.is_stuck = False
        self.allows_high_power = platform != "win32"
        self.configuration = 0 if platform == "darwin" else 1
        self.is_claimed = self.was_reset = False
        self._reset()

    def _reset(self):
        self.range, self.send_speed, self.receive_speed, self.carrier = 2, 0x08, 0x08, 38
        self._received, self._last_heard, self._sent_by = b"", -1.0, 0.0

    def enumerate_devices(self):
        return ["mouse", "tower"] if self.is_plugged_in else ["mouse"]

    def get_device_descriptor(self, dev):
        vendor = 0x0694 if dev == "tower" else 0x046D
        return Descriptor(idVendor=vendor, idProduct=1, bNumConfigurations=4, bus=1, address=5)

    def get_configuration_descriptor(self, dev, config):
        return Descriptor(bConfigurationValue=config + 1, bNumInterfaces=1)

    def get_interface_descriptor(self, dev, intf, alt, config):
        if intf or alt:
            raise IndexError
        return Descriptor(bNumEndpoints=2, bInterfaceClass=0xFF)

    def get_endpoint_descriptor(self, dev, ep, intf, alt, config):
        return Descriptor(bEndpointAddress=(0x81, 0x02)[ep], bmAttributes=3, wMaxPacketSize=8)

    def open_device(self, dev):
        if self.open_error:
            raise self.open_error
        return dev

    def close_device(self, dev_handle):
        self.is_claimed = self.was_reset = False

    def is_kernel_driver_active(self, dev_handle, intf):
        if self.platform == "win32":
            raise NotImplementedError
        self._require(self.configuration, errno.ENOENT)
        return self.kernel_has_it or (self.platform == "darwin" and self.has_other_user)

    def detach_kernel_driver(self, dev_handle, intf):
        self._require(self.platform == "linux", errno.EACCES)
        self.kernel_has_it = False

    def attach_kernel_driver(self, dev_handle, intf):
        self._require(not self.is_claimed, errno.EBUSY)
        self.kernel_has_it = True

    def set_configuration(self, dev_handle, config_value):
        self._require(not self.is_claimed and not self.kernel_has_it, errno.EBUSY)
        self._require(not self.has_other_user, errno.ENODEV if self.platform == "darwin" else errno.EBUSY)
        if config_value != 1 and not self.allows_high_power:
            raise NotImplementedError
        # Linux binds its driver to each new interface.
        self.kernel_has_it = self.platform == "linux" and config_value != self.configuration
        self.configuration, self.was_reset = config_value, False

    def get_configuration(self, dev_handle):
        return self.configuration

    def claim_interface(self, dev_handle, intf):
        self._require(not self.has_other_user, errno.EBUSY if self.platform == "linux" else errno.EACCES)
        self.configuration = self.configuration or 1  # libusb does this on macOS.
        self._require(not self.kernel_has_it, errno.EBUSY)
        self.is_claimed = True

    def release_interface(self, dev_handle, intf):
        self.is_claimed = False

    def ctrl_transfer(self, dev_handle, bmRequestType, bRequest, wValue, wIndex, data, timeout):
        self._require(bmRequestType == 0xC0 and wIndex == 0, errno.EPIPE)
        length, status = (4 if bRequest in (2, 4) else 6), 0
        self._require(len(data) >= length, errno.EOVERFLOW)
        if bRequest == 0x04:
            self._reset()
            self.was_reset = True
        elif bRequest == 0x02 and wValue & 0xFF == 2:
            self.range = wValue >> 8
        elif bRequest == 0xEF:
            self.send_speed, self.carrier = wValue, 76 if wValue == 0x10 else 38
        elif bRequest == 0xF1:
            self.receive_speed = wValue
        elif bRequest == 0xF4:
            self.carrier = wValue
        elif (bRequest, wValue) != (0x02, 0x0201):
            status = 0xFF
        self.light.set_line(FAST_WITH_PARITY if self.send_speed == 0x10 else NORMAL)
        data[:length] = array("B", [length, 0, status, 0, 0, 0][:length])
        return length

    def intr_write(self, dev_handle, ep, intf, data, timeout):
        self._require(ep == 0x02 and self.was_reset and timeout > 0, errno.EIO)
        byte_time, now = self.light.line.byte_time, self.timeline.now()
        self._sent_by = max(self._sent_by, now)
        room = BUFFER + int((now + timeout / 1000 - self._sent_by) / byte_time)
        count = 0 if self.is_stuck else min(len(data), room // 8 * 8)
        if count and self.carrier == 38 and (self.range < 3 or self.configuration == 2):
            self.light.write(bytes(data[:count]))
        self._sent_by += count * byte_time
        if count == len(data):
            self.timeline.sleep(max(0.0, self._sent_by - BUFFER * byte_time - now))
            return count
        self.timeline.sleep(timeout / 1000)
        if self.platform == "darwin" or not count:  # macOS aborts the transfer, and forgets what was taken.
            raise USBTimeoutError("Operation timed out", errno=errno.ETIMEDOUT)
        return count

    def intr_read(self, dev_handle, ep, intf, buff, timeout):
        self._require(ep == 0x81 and timeout > 0 and len(buff) % 8 == 0, errno.EOVERFLOW)
        deadline = self.timeline.now() + timeout / 1000
        while not self._received:
            if (left := deadline - self.timeline.now()) <= 1e-9:
                raise USBTimeoutError("Operation timed out", errno=errno.ETIMEDOUT)
            if (data := self.light.read(left)) and self.receive_speed == self.send_speed:
                is_first = self.timeline.now() - self._last_heard > 0.03
                self._received, self._last_heard = data[is_first:], self.timeline.now()
        piece, self._received = self._received[:8], self._received[8:]
        buff[: len(piece)] = array("B", piece)
        return len(piece)

    def _require(self, condition, code):
        if not self.is_plugged_in:
            raise USBError("No such device", errno=errno.ENODEV)
        if not condition:
            raise USBError("Refused", errno=code)
