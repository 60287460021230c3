void f(long *p)
{
	p = [-new_object(*p)-]{+allocate(sizeof(*p), USUAL)+};
}
