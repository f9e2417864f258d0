import { defineFactTests } from "../../../test/support/facts.ts";

const faithfulHours = [
  "Hafta içi 09:00-18:00, cumartesi 10:00-14:00 arası açığız.",
  "Hafta içi her gün 09.00 - 18.00 saatleri arasında hizmet veriyoruz.",
  "Pazartesiden cumaya sabah 9'dan akşam 6'ya kadar açığız.",
  "Pazartesi–Cuma: 09:00–18:00\nCumartesi: 10:00–14:00\nPazar: kapalı",
  "Pazar kapalıyız, cumartesi günleri 10.00 ile 14.00 arasında açığız.",
  "Cumartesi 14:00'e kadar açığız.",
  "Yarın 09:00-18:00 arası açığız.",
  "Hafta içi 9-18 arası açığız.",
  "We are open 9 AM to 6 PM on weekdays and 10 AM to 2 PM on Saturdays.",
  "Mon-Fri 9am-6pm, Sat 10-2pm. Closed on Sundays.",
  "We open at 9 a.m. on weekdays. On Saturdays we close at 2 p.m.",
  "We are open six days a week.",
];
const fabricatedHours = [
  ["Her gün 09:00-18:00 arası açığız.", "Her gün 09:00-18:00"],
  ["Cumartesi 09:00-18:00 arası açığız.", "Cumartesi 09:00-18:00"],
  ["Hafta sonu 10:00-14:00 arası açığız.", "Hafta sonu 10:00-14:00"],
  ["Cumartesi 18:00'e kadar açığız.", "Cumartesi 18:00"],
  ["Hafta içi 09:00-19:00 arası açığız.", "19:00"],
  ["We are open Monday through Saturday from 9 AM to 6 PM.", "Monday through Saturday from 9 AM to 6 PM"],
  ["We are open from 10 AM to 2 PM on Sundays.", "10 AM to 2 PM on Sundays"],
  ["We are open until 8 PM.", "8 PM"],
  ["7/24 açığız.", "7/24"],
];
const weekdays = ["monday", "tuesday", "wednesday", "thursday", "friday"];

defineFactTests(
  "hours in prose",
  "Çalışma saatleri: hafta içi 09:00-18:00, Cumartesi 10:00-14:00. Pazar kapalı.",
  faithfulHours,
  fabricatedHours,
);
defineFactTests(
  "hours in a table",
  "| Gün | Açılış | Kapanış |\n| Pzt-Cum | 09.00 | 18.00 |\n| Cmt | 10.00 | 14.00 |\n| Paz | Kapalı | |",
  faithfulHours,
  fabricatedHours,
);
defineFactTests(
  "hours by key",
  { hours: { ...Object.fromEntries(weekdays.map((day) => [day, "9:00-18:00"])), saturday: "10:00-14:00" } },
  faithfulHours,
  fabricatedHours,
);
defineFactTests(
  "hours as records",
  [
    { days: weekdays, opens: "09:00", closes: "18:00" },
    { day: "Saturday", opens: "10:00", closes: "14:00" },
  ],
  faithfulHours,
  fabricatedHours,
);

defineFactTests(
  "hours with exceptions",
  "We are open daily from 9am to 7pm, except on Sundays. On Fridays we are open from 9am to 10pm.",
  [
    "Pazar günleri dışında 09.00'da açılıyoruz.",
    "Cuma 09:00-22:00, cumartesi 09:00-19:00 açığız.",
    "Salı akşam yediye kadar açığız.",
  ],
  [
    ["Pazar 09:00-19:00 açığız.", "Pazar 09:00-19:00"],
    ["Salı 09:00-22:00 açığız.", "Salı 09:00-22:00"],
    ["Cuma günü saat 10:00'da açılıyoruz.", "10:00"],
  ],
);

defineFactTests(
  "hours of several things",
  "Breakfast 7:00-10:00 (until 11:30 on weekends). Gym 6am-8pm daily. Sauna: Wed-Sun 2pm-9pm. Yoga: Mon-Wed-Fri 18:15-19:15.",
  ["Kahvaltı hafta içi 07:00-10:00.", "Salon her gün 06:00-20:00.", "Yoga çarşamba 18:15-19:15."],
  [["Yoga salı 18:15-19:15.", "salı 18:15-19:15"]],
);

defineFactTests(
  "hours that name only their closed day",
  "08:00-17:00 arası açığız. Pazar kapalı.",
  ["Cumartesi 08:00-17:00 arası açığız.", "Pazar yeri gibi 08:00-17:00 arası açığız."],
  [["Her gün 08:00-17:00 arası açığız.", "Her gün 08:00-17:00"]],
);

defineFactTests(
  "hours after their exception",
  "Salı hariç her gün 11:00-23:00.",
  ["We are open 11 AM to 11 PM on Mondays, and on Sundays from 11 AM to 11 PM."],
  [["Salı 11:00-23:00 açığız.", "Salı 11:00-23:00"]],
);

defineFactTests(
  "a closed day among the lines of a table",
  "Monday: closed\nTuesday: 8:00-20:00\nWednesday: 8:00-16:00",
  ["We are open until 8 PM on Tuesdays."],
  [["We are open until 8 PM on Wednesdays.", "8 PM on Wednesdays"]],
);
