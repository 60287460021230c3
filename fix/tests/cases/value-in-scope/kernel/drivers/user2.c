void f(struct dev *d, int n)
{
	alloc({+d, +}4);
}
