CREATE TABLE "disk_sample" (
    "at" BIGINT NOT NULL,
    "bytes" BIGINT NOT NULL,

    CONSTRAINT "disk_sample_pkey" PRIMARY KEY ("at")
);
