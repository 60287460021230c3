void f(struct dev *d, int n)
{
	[-if (get_dev(n, &d))-]{+d = fetch_dev(n);
	if (!d)+}
		return;
}
