void f(struct dev *d, int n)
{
	[-add_weighted(d, 64)-]{+add(d)+};
}
