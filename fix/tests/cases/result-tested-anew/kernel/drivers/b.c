int b(int bb)
{
	struct lamp *lamp;
	lamp = [-lamp_create-]{+lamp_register+}(bb);
	if ([-!lamp-]{+is_error(lamp)+})
		return is_error(0);
	return 0;
}
