package shop;

import java.util.List;
import org.springframework.data.jdbc.repository.query.Query;
import org.springframework.data.repository.CrudRepository;
import org.springframework.data.repository.query.Param;

/** Spring makes its class as the server starts. */
public interface Orders extends CrudRepository<Purchase, Long> {
    /** The slow query. */
    @Query("select * from purchase where customer = :customer and pause(400) is null")
    List<Purchase> findByCustomer(@Param("customer") String customer);
}
