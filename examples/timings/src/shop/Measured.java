package shop;

@interface Measured {}
