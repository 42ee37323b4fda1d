package shop;

import org.springframework.data.annotation.Id;

/** A row of the one table. */
public record Purchase(@Id Long id, String customer) {}
