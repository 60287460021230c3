void f(struct dev *d, int n)
{
	alloc({+d, +}n);
}
