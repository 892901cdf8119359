-- Workloads of other shapes than the reference ones. Each writes its whole result to files, in the format of its input.

-- long-string-key: keys of 70 bytes with a long shared prefix, 30% of them one key.
SELECT e.session, e.amount, s.device FROM events e JOIN sessions s ON e.session = s.session;

-- several-column-key: a string, a date and a number.
SELECT e.country, e.day, e.shop, e.amount, r.rate FROM events e LEFT JOIN rates r ON e.country = r.country AND e.day = r.day AND e.shop = r.shop;

-- wide-rows: 20 columns and 330 bytes.
SELECT w.*, a.segment FROM wide w LEFT JOIN accounts a ON w.account = a.account;

-- sorted-input: the large side is sorted by the key, and neither side can be broadcast.
SELECT s.account, s.amount, a.segment FROM sorted s FULL JOIN accounts a ON s.account = a.account;

-- even-keys: as skewed-keys, with no hot key.
SELECT e.even_account, e.amount, a.segment FROM events e FULL JOIN accounts a ON e.even_account = a.account;

-- skewed-keys: a full outer join in which one key has 35% of the rows and 10% are null.
SELECT e.account, e.amount, a.segment FROM events e FULL JOIN accounts a ON e.account = a.account;

-- both-sides-hot: one key has 3,000 rows on each side.
SELECT f.tag, f.n, g.n AS m FROM follows f JOIN likes g ON f.tag = g.tag;

-- selective-filter
SELECT e.id, e.amount, a.segment FROM events e JOIN accounts a ON e.account = a.account WHERE e.country = 'c17' AND e.amount > 950 AND a.segment LIKE 's1%';

-- anti-join
SELECT a.account, a.segment FROM accounts a WHERE NOT EXISTS (SELECT 1 FROM events e WHERE e.account = a.account);

-- unique-groups: nearly every row is a group.
SELECT even_account, shop, COUNT(*), SUM(amount), MIN(day) FROM events GROUP BY even_account, shop;

-- few-groups: expressions and conditional sums.
SELECT country, SUM(CASE WHEN amount > 500 THEN amount ELSE 0 END), COUNT(*), MAX(day) FROM events WHERE shop % 3 <> 0 GROUP BY country;

-- string-sort
SELECT session, id FROM events ORDER BY session, id;

-- top-n
SELECT id, account, amount FROM events ORDER BY amount DESC, id LIMIT 100;

-- many-partitions: 2,000 partitions of 1,000 rows.
SELECT bucket, COUNT(*), SUM(amount) FROM parts GROUP BY bucket;
