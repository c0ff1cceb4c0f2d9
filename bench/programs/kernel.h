/* What the kernels use of NQC, for a C compiler. */
extern volatile int sensor_reading;
void print(int value);
void motor(int power);
void light_sensor(void);

#define task void
#define main kernel
#define SensorValueRaw(port) sensor_reading
#define SetSensorType(port, type) light_sensor()
#define CreateDatalog(size)
#define AddToDatalog(value) print(value)
#define repeat(count) for (int left_ = (count); left_ > 0; left_--)
#define abs(value) __builtin_abs(value)
#define sign(value) ((value) > 0 ? 1 : (value) < 0 ? -1 : 0)
#define OUT_A 1
#define OUT_C 4
#define true 1
#define false 0
#define SetPower(outputs, power) motor(power)
#define Off(outputs) motor(0)
#define Float(outputs) motor(0)
#define On(outputs)
#define OnFwd(outputs)
#define OnRev(outputs)
#define Fwd(outputs)
#define Rev(outputs)
