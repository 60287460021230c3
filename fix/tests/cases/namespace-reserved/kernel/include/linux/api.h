#define MODULE_IMPORT_NS(ns) INFO(ns)
