// No suffix is attached to a number, a name or a quoted value, because its form depends on how that is pronounced.
import type { ChangeKind } from "../../core/diagnosis/diagnosis.ts";
import type { Defect } from "../../core/monthly/defects.ts";
import type { Strings } from "./strings.ts";

const formatNumber = (count: number): string => count.toLocaleString("tr");

/** Each completes "3 soruda …". */
const CHANGE_PREDICATES: Record<ChangeKind, string> = {
  "case-edited": "hata, test sorusu düzenlendikten sonra başladı",
  "page-changed": "sayfadaki bilgi değişti, botun yanıtı sayfayla uyuşmadı",
  "tool-error": "botun kullandığı bir araç hata verdi",
  "retrieval-empty": "bot hiçbir kaynak bulamadı",
  "source-changed": "botun kullandığı kaynak değişti",
  "content-conflict": "botun bulduğu kaynaklar birbiriyle çelişti",
  "source-missing": "bot, daha önce kullandığı bir kaynağı bulamadı",
  "judge-changed": "yanıtı farklı bir değerlendirme modeli inceledi",
  "version-changed": "hata, botun başka bir sürümüyle başladı",
  "reply-changed": "bot öncekinden farklı bir yanıt verdi",
};

const CONFIRM_CHANGE = "Bu değişikliğin bilerek yapıldığını doğrulayın.";
const FIX_CONFLICT = "Güncel olmayanı düzeltin veya kaldırın.";

function describeDefect({ kind, value, expected, sources: [first, second] = [], note }: Defect): string {
  if (kind === "labelled-content") return note ?? "İncelemede, yanlış bir yanıtın içerikten kaynaklandığı belirlendi.";
  if (kind === "stale-value")
    return `“${expected}” artık içerikte yer almıyor${value ? `; bot şimdi “${value}” diyor` : ""}. Hangisinin doğru olduğunu kontrol edin.`;
  if (kind === "page-mismatch")
    return `Botun verdiği “${value}” bilgisi ${first?.name} sayfasıyla uyuşmuyor. Botun içeriğini güncelleyin veya sayfayı düzeltin.`;
  if (!first) return `Kaynaklar ${value ? `“${value}” konusunda ` : ""}birbiriyle çelişiyor. ${FIX_CONFLICT}`;
  if (!second) return `Bot, “${first.name}” kaynağını artık bulamıyor. Hâlâ yayında olduğunu kontrol edin.`;
  if (kind === "content-conflict")
    return `“${first.name}” kaynağında ${first.value}, “${second.name}” kaynağında ise ${second.value} yazıyor. ${FIX_CONFLICT}`;
  if (first.value && second.value)
    return `“${first.name}” kaynağında ${first.value} yerine artık ${second.value} yazıyor. ${CONFIRM_CHANGE}`;
  const change = first.value
    ? `kaynağında artık ${first.value} yazmıyor`
    : second.value
      ? `kaynağına ${second.value} eklendi`
      : "kaynağının metni değişti";
  return `“${first.name}” ${change}. ${CONFIRM_CHANGE}`;
}

export const TURKISH: Strings = {
  locale: "tr-TR",
  languageName: "Türkçe",
  title: "Aylık sohbet botu raporu",
  units: { day: "gün", hour: "sa", minute: "dk", second: "sn" },
  navigation: { label: "Rapor", back: "Panel", download: "İndir" },
  describePeriod: (range, timezone) => `${range} · saat dilimi: ${timezone}`,
  describeCreation: (time) => `Mihenk ile oluşturuldu: ${time}`,
  describeOmitted: (count) => `${count} kayıt daha var.`,
  partialMonth: "Bu ay henüz bitmediği için rakamlar kesin değildir.",
  noRuns: "Bu dönemde tamamlanan test turu olmadığı için başarı oranı hesaplanamadı.",
  describeBlindness: (duration, share) =>
    `Bot ${duration} boyunca izlenemedi (dönem içindeki payı ${share}). Bu rapor o süre hakkında bilgi vermez.`,

  passRate: "Başarı oranı",
  describeInterval: (range) => `%95 güven aralığı: ${range}`,
  questions: "Sorulan soru",
  describeCoverage: (share) => `kontrol edilebilen: ${share}`,
  availability: "Erişilebilirlik",
  describeAvailability: (replies, total) => `${total} denemede ${replies} yanıt`,
  latency: "Yanıt süresi",
  describeLatency: (p95) => `ortanca · %95’i en çok ${p95}`,
  describeIncidentCounts: (urgentCount) => `${urgentCount} acil`,
  describeTimeShare: (share) => `dönem içindeki payı: ${share}`,

  dailyPassRate: "Günlük başarı oranı",
  interval: "%95 güven aralığı",
  outcomes: { pass: "Başarılı", fail: "Başarısız", error: "Kontrol edilemeyen" },
  monitoringTime: "İzleme süresi",
  timeStates: {
    monitored: "İzlendi, bot yanıt verdi",
    down: "Bota erişilemedi",
    blind: "İzlenemeyen süre",
    maintenance: "Planlı bakım",
  },
  blindReasons: {
    "not-started": "İzleme henüz başlamamıştı",
    "not-run": "Zamanı gelen kontrol yapılamadı",
    judge: "Yanıtları değerlendiren model kullanılamadı",
    budget: "Kontroller harcama sınırında durdu",
    errors: "Çok sayıda kontrol hatayla sonuçlandı",
  },
  columns: {
    duration: "Süre",
    reason: "Neden",
    value: "Değer",
    context: "Soru ve yanıt",
    seen: "Görülme",
    finding: "Bulgu",
    action: "Yapılması gereken",
    question: "Soru",
  },

  incidents: "Olaylar",
  noIncidents: "Botun izlendiği sürede olay kaydedilmedi.",
  urgent: "Acil",
  incidentTitles: {
    "target-down": "Bota erişilemedi",
    "critical-failed": "Kritik bir soru yanlış yanıtlandı",
    "pass-rate-drop": "Başarı oranı düştü",
    "target-degraded": "Bot birçok istekte hata verdi",
    "monitor-blind": "Yanıtlar kontrol edilemedi",
    "critical-flaky": "Kritik bir soru zaman zaman yanlış yanıtlandı",
    "case-regressed": "Doğru yanıtlanan bir soru yanlış yanıtlanmaya başladı",
    "case-failing": "Bir soru sürekli yanlış yanıtlandı",
    "case-stale": "Beklenen bir değer içerikten kalktı",
    "latency-regressed": "Bot yavaşladı",
    "judge-changed": "Test ölçütleri sıkılaştı",
  },
  incidentStatuses: { firing: "Sürüyor", recovered: "Düzeldi", closed: "Düzeldiği doğrulanmadan kapatıldı" },
  describeAffected: (caseCount) => `${formatNumber(caseCount)} soru`,
  diagnosis: "Tanı",
  describeChange: (kind, caseCount) => `${formatNumber(caseCount)} soruda ${CHANGE_PREDICATES[kind]}.`,
  noDiagnosis: "Bir değişiklik saptanmadı.",
  reply: "Yanıt",

  inventedValues: "Uydurulan bilgiler",
  inventedValuesIntro:
    "Botun söylediği, ancak kaynaklarında dayanağı olmayan fiyat, tarih, iletişim bilgisi ve benzeri ayrıntılar.",
  contentToFix: "Düzeltilmesi gereken içerik",
  noneFound: "Kontrol edilen yanıtlarda bulguya rastlanmadı.",
  noneRecorded: "Kayıtlı bulgu yok, ancak kayıtlar eksik.",
  foundByJudge: "değerlendirme modelinin bulgusu",
  describeReplyCount: (count) => `${formatNumber(count)} yanıt`,
  defectTitles: {
    "invented-value": "Uydurulan bilgi",
    "content-conflict": "Çelişen içerik",
    "source-changed": "Değişen içerik",
    "source-missing": "Eksik içerik",
    "stale-value": "Değişen değer",
    "page-mismatch": "Sayfayla uyuşmayan bilgi",
    "labelled-content": "İnceleme bulgusu",
  },
  describeDefect,

  describeRunsWithoutDefects: (count) =>
    `Başarısız yanıt içeren ${formatNumber(count)} eski turda bu ayrıntılar kaydedilmedi.`,
  describeRunsWithoutGrounding: (count) =>
    `Bot ${formatNumber(count)} turda kaynaklarını paylaşmadığı için her yanıt kaynaklarla karşılaştırılamadı.`,
  describeRunsWithoutJudge: (count) =>
    `${formatNumber(count)} turda değerlendirme modeli kullanılmadı, yalnızca kural kontrolleri yapıldı.`,
  historyExpired: "Olaylar ve bulgular 400 gün saklandığı için bu aya ait bazı kayıtlar eksik olabilir.",
  method: "Nasıl ölçüldü?",
  methodNotes: [
    "Mihenk, canlı bota düzenli turlarla sabit test soruları sorar ve her yanıtı kontrol eder. Rakamlar gerçek müşteri konuşmalarını değil, bu soruları yansıtır.",
    "Başarı oranı, başarılı soruların turlardaki tüm sorulara oranıdır. Kontrol edilemeyen bir soru başarılı sayılmaz. Turlar arasında tek tek sorulan sorular yalnızca soru sayısına, erişilebilirliğe ve yanıt süresine katılır.",
    "Erişilebilirlik, yeniden denemelerden sonra yanıt alınan denemelerin oranıdır. Kritik bir soru birkaç kez denenir. İzlenemeyen süre ve planlı bakım bu orana dahil değildir.",
    "Bir olay, doğrulandığı andan iki temiz turla düzeldiği görülene kadar sürer; bu yüzden sorunun kendisinden uzun olabilir.",
  ],
};
