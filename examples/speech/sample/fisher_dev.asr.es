el niño vende una casa
me madre tiene un pero
bueno el niño quiere una caza para el verano
bueno su padre compra una me esa en lima
bueno el niño ven de un perro
mi hermana quiere un carro nueve para el verano
bueno mi madre compra un carro

sí mi madre tiene una caza grande
el niño vende un carro en lima
sí mi hermana vende una casa grande para el verano
bueno mi madre vende un claro nuevo en lima
sí el niño viene una casa grande
me padre ven de el vino
me amigo busca una cada grande en lima
sí mi madre busca un carro en lima
ella busca un perro
ella tiene una casa ahora
bueno ella tiene una casa para el verano
el niño busca un perro
me amigo compra el vino en lima
