package sdks

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jmoiron/sqlx"
	"github.com/redis/go-redis/v9"
	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

func PgxInsert(ctx context.Context, pool *pgxpool.Pool, note string) error {
	return try(2, func() error { return errOf(pool.Exec(ctx, "INSERT INTO notes (text) VALUES ($1)", note)) }) // want "unkeyedwrite"
}

func PgxUpsert(ctx context.Context, pool *pgxpool.Pool, note string) error {
	return try(2, func() error {
		return errOf(pool.Exec(ctx, "INSERT INTO notes (text) VALUES ($1) ON CONFLICT DO NOTHING", note))
	})
}

func PgxInsertReturning(ctx context.Context, conn *pgx.Conn, note string) (id int, err error) {
	err = try(2, func() error { // want "unkeyedwrite"
		return conn.QueryRow(ctx, "INSERT INTO notes (text) VALUES ($1) RETURNING id", note).Scan(&id)
	})
	return id, err
}

func SqlxIncrement(db *sqlx.DB, row map[string]any) error {
	return try(2, func() error { return errOf(db.NamedExec("UPDATE stock SET n = n + 1 WHERE sku = :sku", row)) }) // want "unkeyedwrite"
}

func SqlxSelect(ctx context.Context, db *sqlx.DB, n *int) error {
	return try(2, func() error { return db.GetContext(ctx, n, "SELECT n FROM stock") })
}

type Note struct {
	ID   string
	Text string
}

func GormCreate(db *gorm.DB, text string) error {
	return try(2, func() error { return db.Create(&Note{Text: text}).Error }) // want "unkeyedwrite: insert the row twice"
}

func GormCreateWithID(db *gorm.DB, id, text string) error {
	return try(2, func() error { return db.Create(&Note{ID: id, Text: text}).Error })
}

func GormUpsert(db *gorm.DB, text string) error {
	return try(2, func() error { return db.Clauses(clause.OnConflict{DoNothing: true}).Create(&Note{Text: text}).Error })
}

func GormSaveLoadedRow(db *gorm.DB, note *Note) error {
	return try(2, func() error { return db.Save(note).Error })
}

func MongoInsert(ctx context.Context, c *mongo.Collection, text string) error {
	return try(2, func() error { return errOf(c.InsertOne(ctx, bson.M{"text": text})) }) // want "unkeyedwrite: insert the document twice"
}

func MongoInsertWithID(ctx context.Context, c *mongo.Collection, id, text string) error {
	return try(2, func() error { return errOf(c.InsertOne(ctx, bson.M{"_id": id, "text": text})) })
}

func MongoIncrement(ctx context.Context, c *mongo.Collection, id string) error {
	return try(2, func() error { return errOf(c.UpdateByID(ctx, id, bson.D{{Key: "$inc", Value: bson.M{"n": 1}}})) }) // want "unkeyedwrite"
}

func MongoSet(ctx context.Context, c *mongo.Collection, id string) error {
	return try(2, func() error { return errOf(c.UpdateByID(ctx, id, bson.M{"$set": bson.M{"n": 1}})) })
}

func MongoTransaction(ctx context.Context, s *mongo.Session, c *mongo.Collection, text string) error {
	return errOf(s.WithTransaction(ctx, func(ctx context.Context) (any, error) { return c.InsertOne(ctx, bson.M{"text": text}) }))
}

func MongoTransactionCounts(ctx context.Context, s *mongo.Session, visits *redis.Client) error {
	count := func(ctx context.Context) (any, error) { return visits.Incr(ctx, "visits").Result() }
	return errOf(s.WithTransaction(ctx, count)) // want "unkeyedwrite: has succeeded when the commit fails"
}

func RedisIncr(ctx context.Context, c *redis.Client) error {
	return try(2, func() error { return c.Incr(ctx, "visits").Err() }) // want "unkeyedwrite: count twice"
}

func RedisSet(ctx context.Context, c redis.Cmdable) error {
	return try(2, func() error { return c.Set(ctx, "visits", 1, 0).Err() })
}

func RedisReadOften(ctx context.Context, c *redis.Client) error {
	return try(5, func() error { return errOf(c.Get(ctx, "visits").Result()) }) // want "nestedretry: 5 × 4"
}

func MongoInsertOrderedWithID(ctx context.Context, c *mongo.Collection, id string) error {
	return try(2, func() error { return errOf(c.InsertOne(ctx, bson.D{{Key: "_id", Value: id}})) })
}
