{+struct queue { long mask; };
+}struct dev { int a; [-long queue_mask-]{+struct queue queue+}; };
