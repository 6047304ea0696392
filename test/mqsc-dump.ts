function definition(head: string, attributes: string): string[] {
  const lines = attributes.split("|").map((attribute) => `   ${attribute} +`);
  return [`DEFINE ${head} +`, "*  ALTDATE(2026-03-02) +", "*  ALTTIME(09.15.00) +", ...lines, "   REPLACE"];
}

function localQueue(name: string, triggering: string): string[] {
  return definition(
    `QLOCAL('${name}')`,
    `ACCTQ(QMGR)|BOQNAME(' ')|BOTHRESH(0)|CLUSNL(' ')|CLUSTER(' ')|CLWLPRTY(0)|CUSTOM(' ')|DEFBIND(OPEN)|DEFPRTY(0)|DEFPSIST(NO)|DEFSOPT(SHARED)|DESCR('The queue ${name}')|DISTL(NO)|GET(ENABLED)|HARDENBO|INITQ(' ')|MAXDEPTH(5000)|MAXMSGL(4194304)|MSGDLVSQ(PRIORITY)|${triggering}|PUT(ENABLED)|QDPHIEV(DISABLED)|RETINTVL(999999999)|SHARE|TRIGDATA(' ')|TRIGDPTH(1)|TRIGMPRI(0)|TRIGTYPE(FIRST)|USAGE(NORMAL)`,
  );
}

function authority(profile: string, group: string): string[] {
  return [
    "SET AUTHREC +",
    `   PROFILE('${profile}') +`,
    `   GROUP('${group}') +`,
    "   OBJTYPE(QUEUE) +",
    "   AUTHADD(BROWSE,GET,PUT)",
  ];
}

function application(number: number): string[] {
  const name = `APP.${number}`;
  return [
    ...localQueue(name, `TRIGGER|PROCESS('${name}')`),
    ...localQueue(`SYSTEM.MANAGED.${number}`, "NOTRIGGER|PROCESS(' ')"),
    ...definition(`PROCESS('${name}')`, `APPLICID('/usr/bin/app${number}')|APPLTYPE(UNIX)|ENVRDATA(' ')|USERDATA(' ')`),
    ...definition(`QALIAS('${name}.IN')`, `TARGET('${name}')|TARGTYPE(QUEUE)`),
    ...definition(`CHANNEL('${name}')`, "CHLTYPE(SVRCONN)|MCAUSER('app')|SHARECNV(10)"),
    ...["mqm", "apps", "ops", "audit", "batch", "test", "backup"].flatMap((group) => authority(name, group)),
  ];
}

/** A script in the shape that IBM's `dmpmqcfg -a` writes. Each application has two queues and a process. */
export function mqscDump(leastLines: number): { script: string; applications: number } {
  const applications = Math.ceil(leastLines / application(0).length);
  const lines = [
    ...["* Generated for tests", "ALTER QMGR +", "*  QMNAME(QM1) +", "   DEADQ('SYSTEM.DEAD.LETTER.QUEUE') +"],
    ...["   DEFXMITQ(' ') +", "   MAXHANDS(256) +", "   TRIGINT(999999999) +", "   FORCE"],
    ...Array.from({ length: applications }, (_, number) => application(number)).flat(),
  ];
  return { script: `${lines.join("\n")}\n`, applications };
}
