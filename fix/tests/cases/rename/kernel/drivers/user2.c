void f(struct dev *d, int n)
{
	n = [-old-]{+older+}(3, 4);
}
