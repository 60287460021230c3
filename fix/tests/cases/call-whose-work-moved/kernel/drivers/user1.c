void f(struct dev *d, int n)
{
	[-find-]{+connect+}();
	go();
[-	attach(n);
-]
}
