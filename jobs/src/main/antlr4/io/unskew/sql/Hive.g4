// HiveQL. Every command parses with this, so it is built to start fast: the lexer knows only WORD, and Tokens turns
// words into keywords and marks the parenthesis that opens a query. No decision then looks more than four tokens
// ahead. Lists and operator chains are loops, so their length costs no stack.
grammar Hive;

tokens {
    SUBQUERY, UNIT,
    ADD, ALL, ALTER, ANALYZE, AND, ANTI, AS, ASC, BETWEEN, BUCKETS, BY, CASCADE, CASE, CAST, CHECK, CLUSTER, CLUSTERED,
    COLLECTION, COLUMNS, COMMENT, CONCATENATE, CONSTRAINT, CREATE, CROSS, DATA, DATABASE, DATABASES, DATE, DEFAULT,
    DEFINED, DELIMITED, DESC, DESCRIBE, DIRECTORIES, DIRECTORY, DISTINCT, DISTRIBUTE, DIV, DROP, ELSE, END, ESCAPED,
    EXCEPT, EXISTS, EXPLAIN, EXTENDED, EXTERNAL, FALSE, FIELDS, FIRST, FOR, FOREIGN, FORMAT, FORMATTED, FROM, FULL,
    GROUP, HAVING, IF, IN, INNER, INPATH, INPUTFORMAT, INSERT, INTERSECT, INTERVAL, INTO, IS, ITEMS, JOIN, KEY, KEYS,
    LAST, LEFT, LIKE, LIMIT, LINES, LOAD, LOCAL, LOCATION, MANAGED, MAP, MSCK, NULL, NULLS, OFFSET, ON, OR, ORDER,
    OUTER, OUTPUTFORMAT, OVERWRITE, PARTITION, PARTITIONED, PARTITIONS, PRECISION, PRIMARY, PURGE, REFERENCES, RENAME,
    REPAIR, REPLACE, RIGHT, RLIKE, ROW, SELECT, SEMI, SERDE, SERDEPROPERTIES, SHOW, SKEWED, SORT, SORTED, STORED, TABLE,
    TABLES, TBLPROPERTIES, TEMPORARY, TERMINATED, THEN, TIMESTAMP, TO, TRANSACTIONAL, TRUE, TRUNCATE, UNION, UNIQUE,
    USE, USING, VALUES, VIEW, WHEN, WHERE, WITH
}

// What a statement or a command's option holds

wholeStatement : statement EOF ;
wholeDefinitions : statement createTable* EOF ;
wholeSchema : columns EOF ;
wholeSkew : skew EOF ;
wholeExprs : exprs EOF ;
wholeExpr : expr EOF ;
wholeSelect : DISTINCT? selectItem (',' selectItem)* EOF ;
wholeSortKeys : sortKeys EOF ;

// Statements

statement
    : query                                                                              # queryStatement
    | EXPLAIN (EXTENDED | FORMATTED)? statement                                          # explain
    | createTable                                                                        # createTableStatement
    | CREATE (OR REPLACE)? TEMPORARY? VIEW ifNotExists? tableName names? (COMMENT string)? AS query # createView
    | CREATE DATABASE ifNotExists? name (COMMENT string)?                                # createDatabase
    | DROP (TABLE | VIEW) ifExists? tableName PURGE?                                     # drop
    | DROP DATABASE ifExists? name (CASCADE | WORD)?                                     # dropDatabase
    | TRUNCATE TABLE? tableName partition?                                               # truncate
    | ALTER TABLE tableName alteration                                                   # alter
    | LOAD DATA LOCAL? INPATH string OVERWRITE? INTO TABLE tableName partition?          # load
    | USE name                                                                           # use
    | SHOW TABLES ((IN | FROM) name)? (LIKE? string)?                                    # showTables
    | SHOW DATABASES (LIKE? string)?                                                     # showDatabases
    | SHOW PARTITIONS tableName partition?                                               # showPartitions
    | SHOW CREATE TABLE tableName                                                        # showCreateTable
    | (DESCRIBE | DESC) (EXTENDED | FORMATTED)? tableName partition? name?               # describe
    | MSCK REPAIR? TABLE tableName                                                       # repair
    | ANALYZE TABLE tableName partition? (name | FOR | ',')+                             # analyze
    ;

alteration
    : SKEWED BY skew                                                                     # setSkew
    | NOT SKEWED                                                                         # notSkewed
    | NOT STORED AS DIRECTORIES                                                          # notDirectories
    | ADD ifNotExists? newPartition (','? newPartition)*                                 # addPartitions
    | DROP ifExists? partition (','? partition)* PURGE?                                  # dropPartitions
    | ADD COLUMNS '(' columns ')' CASCADE?                                               # addColumns
    | RENAME TO tableName                                                                # rename
    | partition? CONCATENATE                                                             # concatenate
    ;

newPartition : partition (LOCATION string)? ;
partition : PARTITION '(' partitionValue (',' partitionValue)* ')' ;
partitionValue : name (comparison value)? ;
ifExists : IF EXISTS ;
ifNotExists : IF NOT EXISTS ;

createTable
    : CREATE (TEMPORARY | EXTERNAL | MANAGED | TRANSACTIONAL)* TABLE ifNotExists? table=tableName
      (LIKE like=tableName | '(' columns ')')? tableClause* (AS query)?
    ;

tableClause
    : COMMENT string                                                                     # tableComment
    | PARTITIONED BY ('(' columns ')' | names)                                           # partitionedBy
    | CLUSTERED BY names (SORTED BY '(' sortKeys ')')? INTO NUMBER BUCKETS               # clusteredBy
    | SKEWED BY skew                                                                     # skewedBy
    | storage                                                                            # storageClause
    | LOCATION string                                                                    # location
    | TBLPROPERTIES properties                                                           # tableProperties
    ;

storage
    : ROW FORMAT SERDE string (WITH SERDEPROPERTIES properties)?                         # serde
    | ROW FORMAT DELIMITED delimiter*                                                    # delimited
    | STORED AS (INPUTFORMAT string OUTPUTFORMAT string | name)                          # storedAs
    | STORED BY (string | name) (WITH SERDEPROPERTIES properties)?                       # storedBy
    ;

delimiter
    : (kind=FIELDS | kind=COLLECTION ITEMS | kind=MAP KEYS | kind=LINES) TERMINATED BY string
    | kind=ESCAPED BY string
    | kind=NULL DEFINED AS string
    ;

skew : (names | name) ON '(' exprs ')' (STORED AS DIRECTORIES)? ;
properties : '(' (property (',' property)*)? ')' ;
property : string '=' string ;
columns : column (',' (column | tableConstraint))* ;
column : name type (COMMENT string | (CONSTRAINT name)? columnConstraint WORD*)* ;
columnConstraint : NOT NULL | PRIMARY KEY | UNIQUE | DEFAULT value | CHECK '(' expr ')' ;

tableConstraint
    : (CONSTRAINT name)? ((PRIMARY KEY | UNIQUE) names | FOREIGN KEY names REFERENCES tableName names | CHECK '(' expr ')')
      WORD*
    ;

type : name (PRECISION | '(' NUMBER (',' NUMBER)? ')' | '<' member (',' member)* '>')? ;
member : (label=. ':')? type (COMMENT string)? ;

// Queries. INSERT is part of them, because FROM may come first in both; the binder allows it only at the top.

query : with? (insert with?)? term (setOperator term)* ordering branch* ;
with : WITH namedQuery (',' namedQuery)* ;
namedQuery : name names? AS subquery ;
subquery : SUBQUERY query ')' ;
setOperator : kind=(UNION | INTERSECT | EXCEPT) (ALL | DISTINCT)? ;

insert
    : INSERT (OVERWRITE | INTO) (LOCAL? DIRECTORY string storage* | TABLE? tableName partition? ifNotExists? names?)
    ;

term
    : select (FROM from)? filtering
    | FROM from insert? select filtering
    | VALUES row (',' row)*
    | subquery
    ;

branch : insert select filtering ordering ;
row : '(' exprs ')' ;
select : SELECT HINT? (ALL | DISTINCT)? selectItem (',' selectItem)* ;
selectItem : (qualifier=name '.')? star='*' | expr (AS? alias=name)? ;
filtering : (WHERE where=expr)? (GROUP BY exprs)? (HAVING having=expr)? ;

ordering
    : (ORDER BY orderBy=sortKeys)? (CLUSTER BY clusterBy=exprs)? (DISTRIBUTE BY distributeBy=exprs)?
      (SORT BY sortBy=sortKeys)? (LIMIT (offset=NUMBER ',')? count=NUMBER (OFFSET offset=NUMBER)?)?
    ;

sortKeys : sortKey (',' sortKey)* ;
sortKey : expr (ASC | DESC)? (NULLS (FIRST | LAST))? ;

from : source join* ;
join : (',' | (INNER | CROSS | LEFT (SEMI | ANTI) | (LEFT | RIGHT | FULL) OUTER?)? JOIN) source (ON expr | USING names)? ;
source : (tableName | subquery) (AS? alias=name names?)? | '(' from ')' ;

// Expressions. The binder applies the precedence of a value's operators.

exprs : expr (',' expr)* ;
expr : conjunction (OR conjunction)* ;
conjunction : predicate (AND predicate)* ;
predicate : NOT* value test* ;

test
    : comparison value                                                                   # compare
    | IS NOT? (NULL | TRUE | FALSE | DISTINCT FROM value)                                # is
    | NOT? BETWEEN value AND value                                                       # between
    | NOT? IN ('(' exprs ')' | subquery)                                                 # in
    | NOT? (LIKE | RLIKE) value                                                          # like
    ;

comparison : '=' | '==' | '<>' | '!=' | '<' | '<=' | '>' | '>=' | '<=>' ;
value : operand (operators+=('^' | '*' | '/' | '%' | DIV | '+' | '-' | '||' | '&' | '|') operand)* ;
operand : signs+=('-' | '+' | '~')* primary ('[' subscripts+=expr ']')* ;

primary
    : (INTERVAL '(' expr ')' | INTERVAL? (NUMBER | STRING)) UNIT (TO UNIT)?              # interval
    | NUMBER                                                                             # number
    | (DATE | TIMESTAMP)? string                                                         # text
    | (NULL | TRUE | FALSE)                                                              # constant
    | CASE subject=expr? (WHEN whens+=expr THEN thens+=expr)+ (ELSE otherwise=expr)? END # case
    | CAST '(' expr AS type ')'                                                          # cast
    | EXISTS? subquery                                                                   # nestedQuery
    | '(' exprs ')'                                                                      # parentheses
    | (name | LEFT | RIGHT) '(' (ALL | DISTINCT)? (star='*' | exprs (FROM expr (FOR expr)?)?)? ')' # call
    | name ('.' name)*                                                                   # reference
    ;

string : STRING+ ;
tableName : name ('.' name)? ;
names : '(' name (',' name)* ')' ;

name
    : WORD | QUOTED | UNIT
    | ADD | ALTER | ANALYZE | ANTI | ASC | BUCKETS | CASCADE | CHECK | CLUSTER | CLUSTERED | COLLECTION | COLUMNS
    | COMMENT | CONCATENATE | DATA | DATABASE | DATABASES | DATE | DEFAULT | DEFINED | DELIMITED | DESC | DESCRIBE
    | DIRECTORIES | DIRECTORY | DISTRIBUTE | DROP | END | ESCAPED | EXPLAIN | EXTENDED | EXTERNAL | FIELDS | FIRST
    | FOREIGN | FORMAT | FORMATTED | GROUP | IF | INPATH | INPUTFORMAT | INTERVAL | ITEMS | KEY | KEYS | LAST | LIMIT
    | LINES | LOAD | LOCAL | LOCATION | MANAGED | MAP | MSCK | NULLS | OFFSET | ORDER | OUTPUTFORMAT | OVERWRITE
    | PARTITION | PARTITIONED | PARTITIONS | PRECISION | PRIMARY | PURGE | REFERENCES | RENAME | REPAIR | REPLACE | ROW
    | SEMI | SERDE | SERDEPROPERTIES | SHOW | SKEWED | SORT | SORTED | STORED | TABLES | TBLPROPERTIES | TEMPORARY
    | TERMINATED | TIMESTAMP | TO | TRANSACTIONAL | TRUNCATE | UNIQUE | USE | VIEW
    ;

OPEN : '(' ;
CLOSE : ')' ;
DOT : '.' ;
NOT : '!' ;
NUMBER : ([0-9]+ ('.' [0-9]*)? | '.' [0-9]+) ([eE] [+-]? [0-9]+)? ([lLsSyYdDfF] | [bB] [dD])? ;
WORD : [a-zA-Z0-9_\u00A1-\u1FFF\u3001-\uFEFE\uFF00-\u{10FFFF}]+ ;
QUOTED : '`' (~'`' | '``')+ '`' ;
STRING : '\'' (~['\\] | '\\' .)* '\'' | '"' (~["\\] | '\\' .)* '"' ;
HINT : '/*+' .*? '*/' ;
REMARK : ('--' ~[\r\n]* | '/*' .*? '*/') -> skip ;
SPACE : [ \t\r\n\f\u00A0\u3000\uFEFF]+ -> skip ;
STRAY : . ;
