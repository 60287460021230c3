int pin(long start[-, int *areas-]);
