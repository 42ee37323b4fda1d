package shop;

import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.*;

/** The endpoints. Caching makes Spring subclass this class at run time. */
@RestController
public class Counter {
    public record Item(String name, int cents, List<String> tags) {}

    private final Map<String, Item> items = new ConcurrentSkipListMap<>();
    private final AtomicInteger quotes = new AtomicInteger();

    @GetMapping("/items")
    public List<Item> list(@RequestParam(name = "under", defaultValue = "1000") int under) {
        return items.values().stream().filter(item -> item.cents() < under).toList();
    }

    @PostMapping("/items")
    @ResponseStatus(HttpStatus.CREATED)
    public Item add(@RequestBody Item item) {
        if (items.putIfAbsent(item.name(), item) != null) throw new IllegalStateException(item.name() + " is listed");
        return item;
    }

    @GetMapping("/items/{name}")
    public ResponseEntity<Item> find(@PathVariable("name") String name) {
        return ResponseEntity.ofNullable(items.get(name));
    }

    @GetMapping("/items/{name}/later")
    public Callable<Item> findLater(@PathVariable("name") String name) {
        return () -> items.get(name);
    }

    @DeleteMapping("/items/{name}")
    public Item remove(@PathVariable("name") String name) {
        return items.remove(name);
    }

    @GetMapping("/quote/{people}")
    @Cacheable("quotes")
    public String quote(@PathVariable("people") int people) {
        return "quote " + quotes.incrementAndGet() + ": " + 1200 / people + " each";
    }

    @ExceptionHandler
    @ResponseStatus(HttpStatus.CONFLICT)
    public String conflict(IllegalStateException problem) {
        return problem.getMessage();
    }
}
