struct ops { int (*send)([-long *cookie-]{+long cookie+}); };
