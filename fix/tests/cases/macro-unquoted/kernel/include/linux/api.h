#define IMPORT(ns) INFO([-__stringify(ns)-]{+ns+})
