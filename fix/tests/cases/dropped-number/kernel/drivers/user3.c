void f(struct dev *d, int n)
{
	[-add_weighted(d, n)-]{+add(d)+};
}
