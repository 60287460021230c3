void f(struct dev *d, int n)
{
	make([-d, -]n);
}
