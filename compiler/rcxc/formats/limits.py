"""What LEGO's RCX 2.0 firmware has, and how fast it is."""

PROGRAMS = 5
TASKS = 10
SUBS = 8  # A task has one return address, so they cannot nest.
GLOBALS = 32  # Slots 0-31.
LOCALS = 16  # Slots 32-47, of which each task has its own.
SLOTS = GLOBALS + LOCALS
COUNTERS = 3  # They are slots 0-2.
TIMERS = 4
EVENTS = 16
LOOP_STACK = 4
SERIAL_BUFFER = 16
MEMORY = 6100  # Bytes, shared by all five programs and the datalog.
DATALOG_ENTRY = 3  # Bytes. The log's own count takes one entry more.

TICK_MS = 10  # The unit of waits, tones and fast timers.
TIMER_MS = 100
TIMER_PERIOD = 32768  # Timers and fast timers wrap to 0 here.
REVERSING_PAUSE_MS = 100
POWER_DOWN_MINUTES = 15
LOW_BATTERY_MV = 6300  # Below this the motors float.
POWER_ON_SEED = 32767

# A round of the scheduler runs one bytecode of each busy task.
ROUND_MS = 2.84
ROUND_MS_PER_TASK = 0.36
