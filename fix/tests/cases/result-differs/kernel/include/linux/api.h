[-unsigned lcpy-]{+int scpy+}(char *to);
