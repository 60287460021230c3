struct dev { int busy; };
[-static inline int is_idle(struct dev *d)
{
	if (!d)
		return 1;
	return !d->busy;
}
-]