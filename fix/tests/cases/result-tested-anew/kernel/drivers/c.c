int c(int cc)
{
	struct lamp *lamp;
	lamp = [-lamp_create-]{+lamp_register+}(cc);
	if ([-!lamp-]{+is_error(lamp)+})
		return is_error(0);
	return 0;
}
