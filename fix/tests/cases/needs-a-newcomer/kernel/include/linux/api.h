struct lamp_driver { int id; {+int shine;+} };
[-void lamp_setup(int lamp);-]
{+void lamp_client_setup(int lamp);
#define LAMP_DRIVER_OPS .shine = 1+}
