struct request { void (*done)(struct request *request, long result[-, long more-]); };
