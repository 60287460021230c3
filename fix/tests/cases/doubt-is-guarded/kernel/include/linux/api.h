int status_of(void *dial);
[-int start(void *dial);-]
