package app;

@interface PrintsOnPurpose {}
