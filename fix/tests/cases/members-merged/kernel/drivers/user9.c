void g(struct dev *d, int n)
{
	d->[-hw_segs-]{+segs+} = n;
}
