import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** Java: builds and searches an inverted index with the collections. Usage: Index ROUNDS */
public class Index {
    static long oneRound(Random random) {
        Map<String, List<Integer>> postings = new HashMap<>();
        for (int position = 0; position < 20000; position++) {
            String word = Integer.toString(random.nextInt(3000), 36);
            postings.computeIfAbsent(word, unused -> new ArrayList<>()).add(position);
        }
        long sum = 0;
        for (List<Integer> positions : new TreeMap<>(postings).values()) {
            sum += Collections.binarySearch(positions, 10000);
        }
        return sum;
    }

    public static void main(String[] arguments) {
        long total = 0;
        for (int round = 0; round < Integer.parseInt(arguments[0]); round++) {
            total += oneRound(new Random(round));
        }
        System.out.println(total);
    }
}
