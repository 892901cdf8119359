package io.unskew.expr;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Hive's subset of JSONPath: {@code $}, then any of {@code .key}, {@code [2]} and {@code [*]}. */
final class JsonPath {
    private static final Pattern STEP = Pattern.compile("\\G(?:\\.([^.\\[\\]]+)|\\.?\\[(\\d{1,9})]|\\.?\\[\\*])");
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(
                    JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS,
                    JsonReadFeature.ALLOW_BACKSLASH_ESCAPING_ANY_CHARACTER)
            .build();

    private final List<UnaryOperator<JsonNode>> steps = new ArrayList<>();
    private final boolean valid;

    JsonPath(String path) {
        String rest = path.isEmpty() ? "" : path.substring(1);
        Matcher step = STEP.matcher(rest);
        int end = 0;
        boolean spread = false;
        while (step.find()) {
            String key = step.group(1);
            if (key != null) {
                steps.add(node -> node.isArray() ? gather(node, item -> item.path(key), true) : node.path(key));
            } else if (step.group(2) != null) {
                int index = Integer.parseInt(step.group(2));
                steps.add(spread ? node -> gather(node, item -> item.path(index), false) : node -> node.path(index));
            } else {
                steps.add(
                        spread
                                ? node -> gather(node, UnaryOperator.identity(), true)
                                : node -> gather(node, UnaryOperator.identity(), false));
            }
            spread = key == null && (spread || step.group(2) == null);
            end = step.end();
        }
        valid = path.startsWith("$") && end == rest.length();
    }

    /** Returns a scalar as plain text and anything else as JSON; null for a bad path, bad JSON or no such part. */
    @Nullable
    String find(String json) {
        try {
            JsonNode node = valid ? JSON.readTree(json) : MissingNode.getInstance();
            for (UnaryOperator<JsonNode> step : steps) {
                node = step.apply(node);
            }
            return node.isMissingNode() || node.isNull()
                    ? null
                    : node.isContainerNode() ? node.toString() : node.asText();
        } catch (JsonProcessingException malformed) {
            return null;
        }
    }

    /** Applies a step to each item of an array. Hive gives a lone result of an index bare, but a key's in a list. */
    private static JsonNode gather(JsonNode array, UnaryOperator<JsonNode> step, boolean flatten) {
        ArrayNode found = JSON.createArrayNode();
        for (JsonNode item : array.isArray() ? array : found) {
            JsonNode part = step.apply(item);
            if (flatten && part instanceof ArrayNode parts) {
                found.addAll(parts);
            } else if (!part.isMissingNode() && !(flatten && part.isNull())) {
                found.add(part);
            }
        }
        return found.isEmpty() ? MissingNode.getInstance() : found.size() == 1 && !flatten ? found.get(0) : found;
    }
}
