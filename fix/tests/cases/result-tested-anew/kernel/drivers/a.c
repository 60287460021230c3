int a(int aa)
{
	struct lamp *lamp;
	lamp = [-lamp_create-]{+lamp_register+}(aa);
	if ([-!lamp-]{+is_error(lamp)+})
		return is_error(0);
	return 0;
}
