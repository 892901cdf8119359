package io.unskew.expr;

import io.unskew.data.Column;
import io.unskew.data.ColumnBuilder;
import io.unskew.data.LongColumn;
import io.unskew.data.Type;
import io.unskew.data.Values;
import io.unskew.expr.Expr.Call;
import io.unskew.expr.Expr.Literal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * IN, which means the OR of {@code =} with each item. Literals that meet the value in one type become one {@code in}
 * call, which searches them; so the list of such a call is always literals of its value's type.
 */
final class Membership {
    private Membership() {}

    static Expr bind(String name, List<Expr> arguments) {
        Expr value = arguments.getFirst();
        List<Expr> moved = new ArrayList<>(List.of(value));
        for (Expr item : arguments.subList(1, arguments.size())) {
            Expr same = item instanceof Literal literal ? Comparisons.moved(literal, value.type()) : item;
            if (!(same instanceof Literal) || !same.type().equals(value.type())) {
                return Functions.call("in_any", arguments);
            }
            moved.add(same);
        }
        return new Call(name, moved, Type.BOOLEAN);
    }

    static Expr expand(List<Expr> arguments) {
        Expr value = arguments.getFirst();
        Map<Expr, List<Expr>> lists = new LinkedHashMap<>();
        Map<Type, List<Expr>> numbers = new LinkedHashMap<>();
        List<Expr> others = new ArrayList<>();
        for (Expr item : arguments.subList(1, arguments.size())) {
            if (value.type().isText()
                    && Casts.isExact(item.type())
                    && item instanceof Literal literal
                    && literal.value() != null) {
                numbers.computeIfAbsent(item.type(), type -> new ArrayList<>(List.of(Casts.exactly(value, type))))
                        .add(item);
                continue;
            }
            Expr equality = Functions.call("=", value, item);
            if (equality instanceof Call call
                    && call.function().equals("=")
                    && call.arguments().getLast() instanceof Literal literal) {
                lists.computeIfAbsent(call.arguments().getFirst(), side -> new ArrayList<>(List.of(side)))
                        .add(literal);
            } else {
                others.add(equality);
            }
        }
        List<Expr> terms = new ArrayList<>();
        lists.values().forEach(list -> terms.add(Functions.call("in", list)));
        // Text that the list's type cannot hold equals no item, so one comparison tells false from null.
        numbers.values()
                .forEach(list -> terms.add(Functions.call(
                        "coalesce", Functions.call("in", list), Functions.call("=", value, list.get(1)))));
        terms.addAll(others);
        return Functions.call("or", terms);
    }

    static Kernel kernel(Call call) {
        Type type = call.arguments().getFirst().type();
        ColumnBuilder builder = new ColumnBuilder(type, call.arguments().size());
        for (Expr item : call.arguments().subList(1, call.arguments().size())) {
            Object value = ((Literal) item).value();
            if (value != null) {
                Values.add(type, builder, value);
            }
        }
        int count = builder.size();
        boolean listHasNull = count < call.arguments().size() - 1;
        Column unsorted = builder.build();
        RowOrder listOrder = RowOrder.of(type, unsorted, unsorted);
        Column items = unsorted.gather(
                IntStream.range(0, count)
                        .boxed()
                        .sorted(listOrder::compare)
                        .mapToInt(i -> i)
                        .toArray(),
                count);
        return (arguments, rows) -> {
            RowOrder order = RowOrder.of(type, arguments[0], items);
            long[] results = new long[rows];
            boolean[] nulls = Kernel.ownNulls(arguments, rows);
            for (int row = 0; row < rows; row++) {
                boolean found = contains(order, row, count);
                results[row] = found ? 1 : 0;
                nulls[row] |= listHasNull && !found;
            }
            return new LongColumn(results, nulls);
        };
    }

    private static boolean contains(RowOrder order, int row, int count) {
        int low = 0;
        int high = count;
        while (low < high) {
            int middle = (low + high) >>> 1;
            int sign = order.compare(row, middle);
            if (sign == 0) {
                return true;
            }
            low = sign > 0 ? middle + 1 : low;
            high = sign > 0 ? high : middle;
        }
        return false;
    }
}
