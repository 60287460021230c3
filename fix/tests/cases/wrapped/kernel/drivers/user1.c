void f(struct dev *d, int n)
{
	go({+node(+}d{+)+});
}
