void f(struct dev *d, int n)
{
	[-old(5, 6)-]{+other(5)+};
}
