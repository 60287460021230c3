struct net { int a; };
struct radio { struct net *net; };
struct params { struct net *other; };
struct ops { int (*add)(struct [-net *dev-]{+radio *radio+}, struct params *params); };
