package app;

@interface Transactional {}
