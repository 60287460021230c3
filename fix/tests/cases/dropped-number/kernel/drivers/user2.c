void f(struct dev *d, int n)
{
	[-add_weighted(d, USUAL)-]{+add(d)+};
}
