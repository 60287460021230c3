struct dev { int [-hw_segs-]{+segs+}; };
