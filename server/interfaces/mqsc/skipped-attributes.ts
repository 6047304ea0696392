import type { Parameter } from "./command.ts";
import { words } from "./vocabulary.ts";

const ANY_OBJECT = "ALTDATE ALTTIME CMDSCOPE QSGDISP";
const ANY_QUEUE = `${ANY_OBJECT} CLUSNL CLUSTER CLWLPRTY CLWLRANK CAPEXPRY CUSTOM DEFBIND DEFPRESP DEFPSIST FORCE OTELPCTL
  OTELTRAC SCOPE`;

/** The attributes of IBM's reference that have no meaning here. */
export const SKIPPED = {
  local: words(`${ANY_QUEUE} ACCTQ CFSTRUCT CLCHNAME CLWLUSEQ CRDATE CRTIME DEFREADA DEFSOPT DEFTYPE DISTL HARDENBO
    IMGRCOVQ INDXTYPE IPPROCS MAXFSIZE MAXMSGL MONQ NOHARDENBO NOSHARE NPMCLASS OPPROCS PROPCTL QDEPTHHI QDEPTHLO QDPHIEV
    QDPLOEV QDPMAXEV QSVCIEV QSVCINT RETINTVL SHARE STATQ STGCLASS STREAMQ STRMQOS`),
  remote: words(ANY_QUEUE),
  alias: words(`${ANY_QUEUE} DEFREADA PROPCTL`),
  topic: words(`${ANY_OBJECT} CAPEXPRY CLROUTE CLSTATE CLUSTER COMMINFO CUSTOM DEFPRESP DEFPSIST DURSUB MCAST MDURMDL
    MNDURMDL NPMSGDLV OTELPCTL OTELTRAC PMSGDLV PROXYSUB PUBSCOPE SUB SUBSCOPE TYPE USEDLQ WILDCARD`),
  subscription:
    words(`${ANY_OBJECT} CRDATE CRTIME DESTCLAS DESTCORL DISTYPE DURABLE EXPIRY PSPROP PUBACCT PUBAPPID PUBPRTY
    REQONLY SELTYPE SUBID SUBLEVEL SUBSCOPE SUBTYPE SUBUSER USERDATA VARUSER`),
  process: words(`${ANY_OBJECT} APPLTYPE`),
  channel:
    words(`${ANY_OBJECT} AUTOSTART BATCHHB BATCHINT BATCHLIM CERTLABL COMPHDR COMPMSG CONVERT DEFCDISP HBINT KAINT
    LOCLADDR MAXMSGL MCANAME MCATYPE MCAUSER MODENAME MONCHL MRDATA MREXIT MRRTY MRTMR MSGDATA MSGEXIT NPMSPEED PASSWORD
    PROPCTL PUTAUT RCVDATA RCVEXIT SCYDATA SCYEXIT SENDDATA SENDEXIT SEQWRAP SPLPROT SSLCAUTH SSLCIPH SSLPEER STATCHL
    TPNAME TRPTYPE USEDLQ USERID`),
  manager: words(`${ANY_OBJECT} ACCTCONO ACCTINT ACCTMQI ACCTQ ACTCHL ACTIVREC ACTVCONO ACTVTRC ADOPTCHK ADOPTMCA ADVCAP
    AMQPCAP AUTHEVSC AUTHOREV BRIDGEEV CCSID CERTLABL CERTQSGL CERTVPOL CFCONLOS CHAD CHADEV CHADEXIT CHIADAPS CHIDISPS
    CHISERVP CHLAUTH CHLEV CLWLDATA CLWLEXIT CLWLLEN CLWLMRUC CLWLUSEQ CMDEV CMDLEVEL COMMANDQ CONFIGEV CONNAUTH CPILEVEL
    CRDATE CRTIME CUSTOM DEFCLXQ DISTL DNSGROUP DNSWLM EXPRYINT FORCE GROUPUR IGQ IGQAUT IGQUSER IMGINTVL IMGLOGLN IMGRCOVO
    IMGRCOVQ IMGSCHED INHIBTEV INITKEY IPADDRV KEYRPWD LOCALEV LOGGEREV LSTRTMR LU62ARM LU62CHL LUGROUP LUNAME MARKINT
    MAXCHL MAXHANDS MAXMSGL MAXPROPL MAXPRTY MAXUMSGS MONACLS MONCHL MONQ OPORTMAX OPORTMIN OTELPCTL OTELTRAC PARENT
    PERFMEV PLATFORM PSCLUS PSMODE PSNPMSG PSNPRES PSRTYCNT PSSYNCPT QMGRPROD QMID QSGNAME RCVTIME RCVTMIN RCVTTYPE REMOTEEV REPOS
    REPOSNL REVDNS ROUTEREC SCHINIT SCMDSERV SCYCASE SPLCAP SQQMNAME SSLCRLNL SSLCRYP SSLEV SSLFIPS SSLKEYR SSLRKEYC
    SSLTASKS STATACLS STATCHL STATINT STATMQI STATQ STRSTPEV SUITEB SYNCPT TCPCHL TCPKEEP TCPNAME TCPSTACK TRAXSTR TRAXTBL
    TREELIFE VERSION XRCAP`),
};

/** Keywords, the value with which they are harmless, and what happens here instead. */
const CONSEQUENCES: [keywords: string, harmless: string, consequence: string][] = [
  ["CLUSTER CLUSNL REPOS REPOSNL CLCHNAME", "", "There are no clusters: define remote queues and channels."],
  ["MAXMSGL", "4194304", "A body can be up to 4 MiB, on every queue and channel."],
  ["NOSHARE", "SHARE", "Any number of readers can share a queue."],
  ["DEFSOPT", "SHARED", "Any number of readers can share a queue."],
  ["STREAMQ", "", "No copies are made: use a peek trigger that forwards."],
  ["CAPEXPRY", "NOLIMIT", "A message expires only by its own ttlSeconds."],
  ["CUSTOM", "", "Custom attributes have no effect."],
  ["QDPHIEV QDPLOEV", "DISABLED", "There are no event messages: use an alert."],
  ["QSVCIEV", "NONE", "There are no event messages: use an alert."],
  ["MSGEXIT MREXIT RCVEXIT SCYEXIT SENDEXIT CHADEXIT CLWLEXIT", "", "Exits are not run."],
  ["CONVERT", "NO", "Bodies travel byte for byte."],
  ["USEDLQ", "YES", "A message that cannot be placed always goes to the dead-letter queue."],
  ["SSLCIPH SSLPEER", "", "A channel to another installation uses HTTPS and a credential that the receiver issued."],
  ["MCAUSER", "", "A receiver's credential decides which queues a channel may reach."],
  ["PUTAUT", "DEF", "A receiver's credential decides which queues a channel may reach."],
  ["MRRTY", "10", "A receiver waits for a full queue for as long as its fullQueueWait says."],
  ["MRTMR", "1000", "A receiver waits for a full queue for as long as its fullQueueWait says."],
  ["CHAD", "DISABLED", "Channels are never defined automatically."],
  ["SUB", "ENABLED", "Whoever has the manage permission can subscribe."],
  ["DURSUB", "YES", "Every subscription is durable."],
  ["WILDCARD", "PASSTHRU", "A wildcard higher in the tree gets this topic's messages too."],
  ["MCAST", "DISABLED", "There is no multicast."],
  ["DESTCORL", "0".repeat(48), "A copy keeps the correlationId that it was published with."],
  ["PUBPRTY", "ASPUB", "A copy keeps the priority that it was published with."],
  ["EXPIRY", "UNLIMITED", "A subscription lasts until it is deleted."],
  ["REQONLY", "NO", "There are no retained publications: the subscription gets each message as it is published."],
  ["SUBLEVEL", "1", "No subscription intercepts: each that matches gets its copy."],
  ["USERDATA PUBAPPID", "", "A copy is the message as it was published, with nothing added."],
];

const consequences = new Map(
  CONSEQUENCES.flatMap(([keywords, harmless, consequence]) =>
    words(keywords).map((keyword) => [keyword, { harmless, consequence }] as const),
  ),
);

/** What happens instead, if skipping the attribute changes behaviour. */
export function consequenceOf({ name, values }: Parameter): string | undefined {
  const known = consequences.get(name);
  const value = values?.join("").trim() ?? name;
  return known && value !== known.harmless && value !== "ASPARENT" ? known.consequence : undefined;
}

/** What DISPLAY can ask for beside an object's attributes. Those with no meaning here are left out of its answer. */
export const STATUS_KEYWORDS = words(`CURDEPTH UNCOM LGETDATE LGETTIME LPUTDATE LPUTTIME MEDIALOG MSGAGE QTIME CURFSIZE
  CURMAXFS OPENTYPE MONITOR CURRENT SAVED SHORT RQMNAME MSGS XQMSGSA INDOUBT SHORTRTS LONGRTS BATCHES BUFSRCVD BUFSSENT
  BYTSRCVD BYTSSENT CHSTADA CHSTATI CURLUWID CURMSGS CURSEQNO JOBNAME LSTLUWID LSTMSGDA LSTMSGTI LSTSEQNO MCASTAT NETTIME
  RVERSION STOPREQ SUBSTATE XBATCHSZ XQTIME AMQPKA CHLDISP CLUSDATE CLUSINFO CLUSQMGR CLUSQT CLUSTIME CLWLWGHT COMPRATE
  COMPTIME CURSHCNV EXITTIME MAXSHCNV NETPRTY PSID QMID QTYPE RAPPLTAG RPRODUCT SECPROT SSLCERTI SSLCERTU SSLKEYDA SSLKEYTI
  SSLRKEYS SUMMARY TPIPE`);
