void f(struct dev *d, int n)
{
	find();
[-	attach(n);
-]
}
