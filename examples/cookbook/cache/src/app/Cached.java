package app;

@interface Cached {}
