void f(struct dev *d, int n)
{
	walk(&n, {+NULL, +}NULL);
}
