-- One query a line, over a, b and the empty e, each (k, v, s). DuckDB's form follows where its dialect differs.

-- Clauses and the names that they see
SELECT 1 + 2 * 3 - 4 % 3, -2 * -3, 'a' || 'b', NOT 1 = 2 AND 2 BETWEEN 1 AND 3
FROM a SELECT DISTINCT s, k IS NULL WHERE v IS DISTINCT FROM 1
SELECT k + v AS k, count(*) AS n FROM a GROUP BY k + v HAVING n > 1 AND max(s) > 'a' ORDER BY k DESC
SELECT s, sum(v) AS v FROM a GROUP BY 1 ORDER BY sum(k) + count(*), 1
SELECT s FROM a ORDER BY k NULLS FIRST, v DESC NULLS LAST, s LIMIT 7 OFFSET 3
SELECT s, k FROM a SORT BY k, s LIMIT 5 -- DuckDB: SELECT s, k FROM a ORDER BY k, s LIMIT 5
SELECT k, count(*) FROM a GROUP BY k LIMIT 3 -- DuckDB: SELECT k, count(*) FROM a GROUP BY k ORDER BY k LIMIT 3
SELECT count(*), max(k) FROM e HAVING count(*) = 0
SELECT k, CASE v WHEN 1 THEN 'one' WHEN 2 THEN s END FROM a WHERE (k, s) IN ((1, 'a'), (2, 'b'), (3, 'c')) OR k NOT IN (1, 2, 3, 4)

-- Joins
SELECT * FROM a FULL JOIN b USING (k) -- DuckDB: SELECT k, a.v, a.s, b.v, b.s FROM a FULL JOIN b USING (k)
SELECT k, s, a.k, c.v FROM a RIGHT JOIN b USING (k, s) LEFT JOIN a c USING (k, s)
SELECT a.k, b.v, c.s FROM a, b, a c WHERE a.k = c.k AND b.v = c.v AND a.s < b.s
SELECT a.k, b.k, c.k FROM a LEFT JOIN (b JOIN a c ON b.v = c.k) ON a.k = b.k
SELECT a.* FROM a LEFT SEMI JOIN b ON a.k = b.k AND a.v < b.v -- DuckDB: SELECT a.* FROM a SEMI JOIN b ON a.k = b.k AND a.v < b.v

-- Set operations and WITH
SELECT k FROM a UNION ALL SELECT v FROM b UNION SELECT 1.5 UNION ALL SELECT k FROM b ORDER BY k
(SELECT k FROM a ORDER BY k LIMIT 2) UNION ALL (SELECT k FROM b ORDER BY k DESC LIMIT 2)
SELECT k, s FROM a INTERSECT SELECT k, s FROM b
SELECT k, s FROM a EXCEPT SELECT k, s FROM b
WITH w AS (SELECT k, count(*) AS n FROM a GROUP BY k), b AS (SELECT max(n) AS top FROM w) SELECT x.k, y.n, top FROM w x JOIN w y ON x.k = y.k + 1, b

-- IN and EXISTS as filters
SELECT * FROM a WHERE k IN (SELECT k FROM b WHERE b.s = a.s)
SELECT * FROM a WHERE k NOT IN (SELECT k FROM b UNION ALL SELECT NULL)
SELECT * FROM a WHERE k NOT IN (SELECT k FROM b WHERE k IS NOT NULL)
SELECT * FROM a WHERE k NOT IN (SELECT k FROM e)
SELECT * FROM a WHERE v NOT IN (SELECT v FROM b WHERE b.k = a.k)
SELECT * FROM a WHERE NOT (v IN (SELECT v FROM b WHERE b.s = a.s AND a.k > 3))
SELECT * FROM a WHERE v NOT IN (SELECT v FROM b WHERE b.k > a.k)
SELECT * FROM a WHERE (k, v) NOT IN (SELECT k, v FROM b) -- DuckDB: SELECT * FROM a WHERE NOT EXISTS (SELECT 1 FROM b WHERE (a.k = b.k AND a.v = b.v) IS NOT FALSE)
SELECT * FROM a WHERE v IN (SELECT count(*) FROM b WHERE b.k = a.k)
SELECT * FROM a WHERE EXISTS (SELECT * FROM a x WHERE x.k = a.k AND x.v <> a.v) AND NOT EXISTS (SELECT 1 FROM e)
SELECT * FROM a WHERE NOT EXISTS (SELECT s FROM b WHERE b.k = a.k GROUP BY s HAVING max(v) > 1)
SELECT k, min(v) FROM a GROUP BY k HAVING count(*) IN (SELECT v FROM b) AND NOT EXISTS (SELECT 1 FROM b WHERE b.k = a.k AND b.v = min(a.v))

-- Subqueries as values
SELECT k, v IN (SELECT v FROM b WHERE b.s = a.s), k NOT IN (SELECT k FROM e), EXISTS (SELECT 1 FROM b WHERE b.k = a.k) FROM a
SELECT * FROM a WHERE v = 1 OR k IN (SELECT k FROM b)
SELECT k, (SELECT count(*) + 1 FROM b WHERE b.k = a.k), (SELECT sum(v) FROM b WHERE b.k = a.v AND b.s = a.s) FROM a
SELECT k, (SELECT k FROM e), (SELECT v FROM b ORDER BY v LIMIT 1) FROM a WHERE k > (SELECT avg(k) FROM b)
SELECT s, sum(v + (SELECT max(v) FROM b)) FROM a GROUP BY s HAVING count(*) > (SELECT count(*) FROM b WHERE b.s = a.s)
