import static com.google.common.collect.testing.features.CollectionFeature.*;

import com.google.common.cache.CacheBuilder;
import com.google.common.collect.*;
import com.google.common.collect.testing.*;
import com.google.common.collect.testing.features.*;
import com.google.common.collect.testing.google.*;
import java.util.*;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Function;
import java.util.function.Supplier;
import junit.framework.Test;
import junit.framework.TestSuite;

/** Guava's collections, handed to the suite builders of guava-testlib. Each nested class is a suite. */
public final class GuavaSuites {
    private GuavaSuites() {}

    public static final class Lists {
        private Lists() {}

        public static Test suite() {
            return ListTestSuiteBuilder.using(new ListGenerators.ImmutableListOfGenerator())
                    .named("ImmutableList")
                    .withFeatures(CollectionSize.ANY, SERIALIZABLE, ALLOWS_NULL_QUERIES)
                    .createTestSuite();
        }
    }

    public static final class Sets {
        private Sets() {}

        public static Test suite() {
            return all(
                    SetTestSuiteBuilder.using(new SetGenerators.ImmutableSetCopyOfGenerator())
                            .named("ImmutableSet")
                            .withFeatures(CollectionSize.ANY, KNOWN_ORDER, SERIALIZABLE, ALLOWS_NULL_QUERIES)
                            .createTestSuite(),
                    SetTestSuiteBuilder.using(new SetGenerators.ImmutableSortedSetCopyOfGenerator())
                            .named("ImmutableSortedSet")
                            .withFeatures(CollectionSize.ANY, KNOWN_ORDER, ALLOWS_NULL_QUERIES)
                            .createTestSuite(),
                    multiset("HashMultiset", ALLOWS_NULL_VALUES, HashMultiset::create),
                    multiset("LinkedHashMultiset", ALLOWS_NULL_VALUES, LinkedHashMultiset::create),
                    multiset("TreeMultiset", ALLOWS_NULL_QUERIES, TreeMultiset::create),
                    multiset("ConcurrentHashMultiset", ALLOWS_NULL_QUERIES, ConcurrentHashMultiset::create));
        }
    }

    public static final class Maps {
        private Maps() {}

        public static Test suite() {
            return all(
                    MapTestSuiteBuilder.using(new MapGenerators.ImmutableMapGenerator())
                            .named("ImmutableMap")
                            .withFeatures(CollectionSize.ANY, KNOWN_ORDER, SERIALIZABLE_INCLUDING_VIEWS)
                            .withFeatures(MapFeature.REJECTS_DUPLICATES_AT_CREATION, ALLOWS_NULL_QUERIES)
                            .createTestSuite(),
                    BiMapTestSuiteBuilder.using(new BiMapGenerators.ImmutableBiMapGenerator())
                            .named("ImmutableBiMap")
                            .withFeatures(CollectionSize.ANY, KNOWN_ORDER, SERIALIZABLE)
                            .withFeatures(MapFeature.REJECTS_DUPLICATES_AT_CREATION, MapFeature.ALLOWS_ANY_NULL_QUERIES)
                            .createTestSuite(),
                    concurrentMap("Cache", () -> CacheBuilder.newBuilder().maximumSize(100).<String, String>build().asMap()),
                    concurrentMap("MapMaker", () -> new MapMaker().weakValues().makeMap()));
        }
    }

    public static final class Multimaps {
        private Multimaps() {}

        public static Test suite() {
            return all(multimap("ArrayListMultimap", ArrayListMultimap::create),
                    multimap("LinkedListMultimap", LinkedListMultimap::create));
        }
    }

    private static Test all(Test... tests) {
        TestSuite suite = new TestSuite("all");
        for (Test test : tests) suite.addTest(test);
        return suite;
    }

    private static Test multiset(String name, CollectionFeature nulls, Function<List<String>, Multiset<String>> copy) {
        TestStringMultisetGenerator generator = new TestStringMultisetGenerator() {
            @Override
            protected Multiset<String> create(String[] elements) {
                return copy.apply(Arrays.asList(elements));
            }
        };
        return MultisetTestSuiteBuilder.using(generator)
                .named(name)
                .withFeatures(CollectionSize.ANY, GENERAL_PURPOSE, SERIALIZABLE, nulls)
                .createTestSuite();
    }

    private static Test concurrentMap(String name, Supplier<ConcurrentMap<String, String>> empty) {
        TestStringMapGenerator generator = new TestStringMapGenerator() {
            @Override
            protected Map<String, String> create(Map.Entry<String, String>[] entries) {
                Map<String, String> map = empty.get();
                for (Map.Entry<String, String> entry : entries) map.put(entry.getKey(), entry.getValue());
                return map;
            }
        };
        return ConcurrentMapTestSuiteBuilder.using(generator)
                .named(name)
                .withFeatures(CollectionSize.ANY, MapFeature.GENERAL_PURPOSE, SUPPORTS_ITERATOR_REMOVE)
                .createTestSuite();
    }

    private static Test multimap(String name, Supplier<ListMultimap<String, String>> empty) {
        TestStringListMultimapGenerator generator = new TestStringListMultimapGenerator() {
            @Override
            protected ListMultimap<String, String> create(Map.Entry<String, String>[] entries) {
                ListMultimap<String, String> multimap = empty.get();
                for (Map.Entry<String, String> entry : entries) multimap.put(entry.getKey(), entry.getValue());
                return multimap;
            }
        };
        return ListMultimapTestSuiteBuilder.using(generator)
                .named(name)
                .withFeatures(CollectionSize.ANY, MapFeature.GENERAL_PURPOSE, SUPPORTS_ITERATOR_REMOVE, SERIALIZABLE)
                .withFeatures(MapFeature.ALLOWS_NULL_KEYS, MapFeature.ALLOWS_NULL_VALUES, MapFeature.ALLOWS_ANY_NULL_QUERIES)
                .createTestSuite();
    }
}
